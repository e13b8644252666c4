"""Labelled Skills with their chats, and the training of the audit's detector on them."""
