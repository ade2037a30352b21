"""What lessons are made of: checked parameters, exercises with feedback, figures and editions."""
