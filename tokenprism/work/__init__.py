"""Heavy work: its queue, its processes, and results that visitors share."""
