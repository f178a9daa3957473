package com.example.orders;

import java.util.List;
import java.util.Optional;

/**
 * Some of a customer's orders.
 *
 * @param next where the next page starts, if there is one; it can go into a URL as it is
 */
public record OrderPage(List<Order> orders, Optional<String> next) {}
