from labels import request_label


def ship(order_id: int, postcode: str) -> str:
    return request_label(order_id, postcode)["ref"]
