"""The methods. Each is a few lines over the stages below it, and `table` lists them all."""
