"""Rewriting parsed German before translating it."""
