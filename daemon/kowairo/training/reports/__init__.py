"""Results for people: tables for the terminal, and the same with plots as one HTML file."""
