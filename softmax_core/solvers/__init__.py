"""The methods that minimise an objective, and the one driver that runs them."""
