"""What each program runs, prints and does. `registry` finds a program by its name."""
