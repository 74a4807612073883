"""One agent's payloads, answers and settings. No other package knows an agent's names."""
