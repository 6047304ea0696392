"""A Celery application with the settings of docs/sqs.md. As a script, it sends as many tasks as its argument says."""

import os
import sys
from urllib.parse import urlsplit
from urllib.request import urlopen

from celery import Celery

endpoint = urlsplit(os.environ["AWS_ENDPOINT_URL"])
key = f"{os.environ['AWS_ACCESS_KEY_ID']}:{os.environ['AWS_SECRET_ACCESS_KEY']}"

app = Celery("celery_app", broker=f"sqs://{key}@{endpoint.netloc}")
app.conf.broker_transport_options = {"region": "us-east-1", "is_secure": endpoint.scheme == "https"}


@app.task
def report(number):
    urlopen(os.environ["RECEIVER_URL"], str(number).encode()).close()


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        report.delay(number)
