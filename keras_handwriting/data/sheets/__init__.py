"""The collection sheet: a printed form on which people write samples of an alphabet."""
