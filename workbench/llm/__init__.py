"""A language model as a proposer and a judge. It never decides."""
