"""The web table: routes and templates over the library, with no rule of any game in them."""
