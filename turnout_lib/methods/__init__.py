"""Estimators. They read no files and draw no figures."""
