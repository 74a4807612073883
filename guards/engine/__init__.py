"""Analyses a request, finds its losses, runs the recipes, and decides and logs the verdict."""
