"""The columns that have a meaning."""

DECISION, NEAREST, ROW_ID = STEERING = "vocabtool decision", "vocabtool nearest", "vocabtool id"
DECISIONS = ["add", "reject", "misreading"]
