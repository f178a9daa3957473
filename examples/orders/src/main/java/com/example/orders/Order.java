package com.example.orders;

import java.time.Instant;

/** What a customer ordered, and when. */
public record Order(String id, String customer, Instant placed, long cents) {}
