"""The numbers behind the app's explanations."""
