from labels import request_label


def test_reference() -> None:
    assert request_label(7, "34000")["ref"] == "order-7"
