"""The config and its validation. No job imports this, so editing it reruns nothing."""
