"""The widgets, the lesson and the ways to deliver them. Kept empty: `panel serve` runs this file twice."""
