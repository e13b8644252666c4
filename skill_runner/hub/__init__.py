"""From a run to a public result that anyone can check: bundles, the leaderboard and the Hub."""
