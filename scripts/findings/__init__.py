"""For each experiment, the tables and the plot of its page."""
