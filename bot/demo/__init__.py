"""Whole games on one machine: embedded mail servers, and players who follow a script."""
