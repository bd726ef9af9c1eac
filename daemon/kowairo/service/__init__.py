"""The asyncio service: input, worker pool, scheduling, publishing and control."""
