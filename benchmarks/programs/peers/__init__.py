"""Other systems on the same inputs. Each is imported only when it is measured."""
