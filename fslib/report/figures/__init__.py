"""The report's figures. Each function takes ready numbers and returns a Matplotlib figure."""
