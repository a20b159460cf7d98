"""Device links, the kits that browsers run, and the results that devices push."""
