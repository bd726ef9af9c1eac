"""The processes in which the stages run, and keeping them alive."""
