"""The cross-user data: public tasks, cases in two languages, and evolution groups."""
