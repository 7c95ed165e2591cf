"""One seed drives a season of the real service and registry, on a fake clock and fake servers."""
