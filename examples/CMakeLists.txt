# Programs that know Lookout only by its message.
