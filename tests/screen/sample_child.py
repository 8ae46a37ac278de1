"""A child process for the tests, which does as each request says."""

import os
import time
from pathlib import Path

from goodcall.models.child import serve


def obey(request):
    order, _, detail = request.partition(" ")
    if order == "hang":
        Path(detail).write_text(str(os.getpid()))
        time.sleep(600)
    elif order == "die":
        os._exit(1)
    elif order == "raise":
        raise ValueError(detail)
    print("noise", flush=True)
    return detail


if __name__ == "__main__":
    serve(obey, str)
