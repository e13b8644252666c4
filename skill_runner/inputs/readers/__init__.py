"""One reader for each tool that keeps a history.

A reader of JSON has `recognises(record)` and `read(records, file)`. The others have `read(file)`.
"""
