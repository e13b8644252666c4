"""Strings in the shape of vendors' tokens."""

import hashlib
import string


def token(prefix, length, alphabet=string.ascii_letters + string.digits):
    """Made at run time, so that no scanner takes this file for a leak."""
    return prefix + "".join(
        alphabet[byte % len(alphabet)] for byte in hashlib.shake_128(prefix.encode()).digest(length)
    )
