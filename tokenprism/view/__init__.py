"""The one HTML renderer, for the app and for notebooks."""
