"""Shipping labels, which the carrier bills one by one."""


def request_label(order_id: int, postcode: str) -> dict[str, str]:
    return {"ref": f"order-{order_id}", "postcode": postcode}
