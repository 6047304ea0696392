"""What a boto3 program does with SQS. PROTOCOL says which protocol this version of boto3 must speak."""

import hashlib
import json
import os
import unittest

import boto3
from botocore.exceptions import ClientError

ENDPOINT = os.environ["AWS_ENDPOINT_URL"]
PROTOCOL = os.environ["PROTOCOL"]
TEXT = 'Grüße, 世界 🚂 <a b="c">&amp; + %20\r\n\ttail '

sqs = boto3.client("sqs", endpoint_url=ENDPOINT)


def create(name, **attributes):
    return sqs.create_queue(QueueName=f"{PROTOCOL}-{name}", Attributes=attributes)["QueueUrl"]


def attributes_of(url):
    return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]


def receive(url, **options):
    every = {"MaxNumberOfMessages": 10, "AttributeNames": ["All"], "MessageAttributeNames": ["All"]}
    return sqs.receive_message(QueueUrl=url, **every, **options).get("Messages", [])


def receipts(messages, **more):
    return [{"Id": str(n), "ReceiptHandle": it["ReceiptHandle"], **more} for n, it in enumerate(messages)]


class Story(unittest.TestCase):
    def test_speaks_the_expected_protocol(self):
        content_type = sqs.list_queues()["ResponseMetadata"]["HTTPHeaders"]["content-type"]
        self.assertIn({"json": "json", "query": "xml"}[PROTOCOL], content_type)

    def test_queue_attributes_and_tags(self):
        name = f"{PROTOCOL}-settings"
        url = sqs.create_queue(QueueName=name, Attributes={"VisibilityTimeout": "45"}, tags={"team": "shop"})["QueueUrl"]
        self.assertEqual(sqs.get_queue_url(QueueName=name)["QueueUrl"], url)
        self.assertEqual(create("settings", VisibilityTimeout="45"), url)
        self.assertRaises(sqs.exceptions.QueueNameExists, create, "settings", VisibilityTimeout="46")

        sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "5"})
        self.assertEqual([attributes_of(url)[it] for it in ("VisibilityTimeout", "DelaySeconds")], ["45", "5"])
        sqs.tag_queue(QueueUrl=url, Tags={"Stage": "live", "empty": ""})
        sqs.untag_queue(QueueUrl=url, TagKeys=["team"])
        self.assertEqual(sqs.list_queue_tags(QueueUrl=url)["Tags"], {"Stage": "live", "empty": ""})

        sqs.delete_queue(QueueUrl=url)
        self.assertRaises(sqs.exceptions.QueueDoesNotExist, sqs.get_queue_url, QueueName=name)

    def test_lists_in_pages(self):
        urls = [create(f"page-{n}") for n in range(5)]
        pages = sqs.get_paginator("list_queues").paginate(
            QueueNamePrefix=f"{PROTOCOL}-page-", PaginationConfig={"PageSize": 2}
        )
        self.assertEqual([page["QueueUrls"] for page in pages], [urls[:2], urls[2:4], urls[4:]])

    def test_text_and_typed_attributes_come_back_as_sent(self):
        url = create("text")
        typed = {
            "Text": {"DataType": "String", "StringValue": TEXT},
            "total": {"DataType": "Number.float", "StringValue": "12.5"},
            "bytes": {"DataType": "Binary", "BinaryValue": bytes(range(256))},
        }
        sent = sqs.send_message(QueueUrl=url, MessageBody=TEXT, MessageAttributes=typed)
        [message] = receive(url, WaitTimeSeconds=20)

        self.assertEqual((message["Body"], message["MessageAttributes"]), (TEXT, typed))
        self.assertEqual(message["MessageId"], sent["MessageId"])
        self.assertEqual({sent["MD5OfMessageBody"], message["MD5OfBody"]}, {hashlib.md5(TEXT.encode()).hexdigest()})
        self.assertEqual(message["MD5OfMessageAttributes"], sent["MD5OfMessageAttributes"])

    def test_batches_and_visibility(self):
        url = create("batches")
        entries = [{"Id": f"m{n}", "MessageBody": str(n)} for n in range(9)] + [{"Id": "bad", "MessageBody": "\x01"}]
        sent = sqs.send_message_batch(QueueUrl=url, Entries=entries)
        self.assertEqual(len(sent["Successful"]), 9)
        self.assertEqual([(it["Id"], it["SenderFault"]) for it in sent["Failed"]], [("bad", True)])

        first = receive(url)
        self.assertEqual(attributes_of(url)["ApproximateNumberOfMessagesNotVisible"], "9")
        sqs.change_message_visibility_batch(QueueUrl=url, Entries=receipts(first, VisibilityTimeout=0))
        second = receive(url)
        self.assertEqual([it["Attributes"]["ApproximateReceiveCount"] for it in second], ["2"] * 9)
        self.assertEqual(len(sqs.delete_message_batch(QueueUrl=url, Entries=receipts(second))["Successful"]), 9)
        self.assertEqual(attributes_of(url)["ApproximateNumberOfMessagesNotVisible"], "0")

    def test_fifo_keeps_order_and_drops_repeats(self):
        url = create("ordered.fifo", FifoQueue="true", ContentBasedDeduplication="true")
        for body in "abac":
            sqs.send_message(QueueUrl=url, MessageBody=body, MessageGroupId="one")
        self.assertEqual([it["Body"] for it in receive(url)], ["a", "b", "c"])

    def test_dead_letters(self):
        dead = create("dead")
        arn = attributes_of(dead)["QueueArn"]
        url = create("failing", RedrivePolicy=json.dumps({"deadLetterTargetArn": arn, "maxReceiveCount": 1}))
        self.assertEqual(sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"], [url])
        sqs.send_message(QueueUrl=url, MessageBody="poison")
        [message] = receive(url)
        sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"], VisibilityTimeout=0)
        self.assertEqual(receive(url), [])
        self.assertEqual(attributes_of(dead)["ApproximateNumberOfMessages"], "1")

        # Debian 12's boto3 is older than move tasks.
        if hasattr(sqs, "start_message_move_task"):
            sqs.start_message_move_task(SourceArn=arn)
            self.assertEqual([it["Body"] for it in receive(url, WaitTimeSeconds=20)], ["poison"])
            self.assertEqual(sqs.list_message_move_tasks(SourceArn=arn)["Results"][0]["SourceArn"], arn)

    def test_the_resource_interface(self):
        create("resource")
        queue = boto3.resource("sqs", endpoint_url=ENDPOINT).get_queue_by_name(QueueName=f"{PROTOCOL}-resource")
        for body in ("deleted", "purged"):
            queue.send_message(MessageBody=body)
        [message] = queue.receive_messages()
        self.assertEqual(message.body, "deleted")
        message.delete()
        queue.purge()
        self.assertEqual(queue.receive_messages(), [])

    def test_refusals_have_their_codes(self):
        url = create("refusing")
        stranger = boto3.client(
            "sqs", endpoint_url=ENDPOINT, aws_access_key_id=os.environ["AWS_ACCESS_KEY_ID"], aws_secret_access_key="wrong"
        )
        refused = {
            "SignatureDoesNotMatch": stranger.list_queues,
            "ReceiptHandleIsInvalid": lambda: sqs.delete_message(QueueUrl=url, ReceiptHandle="made up"),
            "InvalidParameterValue": lambda: receive(url, WaitTimeSeconds=21),
            "AWS.SimpleQueueService.UnsupportedOperation": lambda: sqs.add_permission(
                QueueUrl=url, Label="other", AWSAccountIds=["111122223333"], Actions=["SendMessage"]
            ),
        }
        for code, call in refused.items():
            with self.subTest(code), self.assertRaises(ClientError) as caught:
                call()
            self.assertEqual(caught.exception.response["Error"]["Code"], code)


unittest.main()
