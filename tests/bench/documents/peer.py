"""For each path on standard input, prints markitdown's text and time as a line of JSON."""

import json
import sys
from time import perf_counter

from markitdown import MarkItDown

converter = MarkItDown()
for line in sys.stdin:
    started = perf_counter()
    try:
        result = {"text": converter.convert(line.rstrip("\n")).markdown}
    except Exception as error:
        result = {"text": "", "error": str(error).splitlines()[0]}
    print(json.dumps({**result, "ms": (perf_counter() - started) * 1000}), flush=True)
