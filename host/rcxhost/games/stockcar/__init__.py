"""The stock-car game of the thesis's appendix B. It uses only the public API."""
