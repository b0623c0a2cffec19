"""From the studies' scores to answers: the tables and sentences of the chapters that draw on recorded results."""
