"""The protocols under which selections are scored."""

HELD_OUT = "held_out"
OPTIMISTIC = "all_rows_optimistic"
# By the perturbation that the selection was made under.
PROTOCOLS = {"splits": HELD_OUT, "all_rows": OPTIMISTIC}
