import pytest

from goodcall.capture.screen.features import normalized
from goodcall.capture.screen.frames import plain_reasoning

REASONED = [
    "don't preload the whole playlist because most people skip after two tracks",
    "do not round until the end, because the per-line errors add up to whole cents",
    "pls dont put the token in the query string bc it ends up in the access logs",
    "never call setState in there because it re-triggers the effect and loops",
    "Don't use floats for the balance since 0.1 can't be represented exactly",
    "let's not shard yet because the whole table fits in memory",
    "no need for a lock here because only the render thread touches it",
    "don't drop the index, the nightly export relies on it",
    "stop catching that exception because it hides the real timeout from the caller",
    "avoid the global lookup table, because it doubles the binary size on the watch",
    "Don't shuffle before the split because the same patient would land in both sets",
    "we shouldn't auto-renew those, because the contract requires written notice",
    "don't make the error text red only, because colour blind users can't tell it apart",
    "don't push the config on every boot because the flash wears out after 10k writes",
    "don't commit inside the loop because a crash would leave half the batch applied",
    "don't merge the two queues, because slow exports would starve the password resets",
    "don't run the backfill in one transaction because it locks the orders table for minutes",
    "I don't want retries in the client because the gateway already retries three times",
    "use a cursor instead of offsets because rows get inserted while we page",
    "skip the dark theme for now, nobody on the pilot uses it",
    "won't that double count refunds when an order is split across two shipments?",
    "since the tiles are immutable, don't bother revalidating them",
    "don't rename that field because old app versions still send it",
    "hmm don't debounce the save, otherwise closing the tab loses the last edit",
    "don't trust the client timestamp cause players can just set their clock back",
    "the exchange only publishes rates at 4pm, so morning runs get yesterday's numbers",
    "keep the pricing rules in one table keyed by region, that way we can add a market without a deploy",
    "don't deploy the workers first because they'd read a column that doesn't exist yet",
    "don't shrink the buttons because they'd fall under the 44px touch target",
    "do not delete the temp file before the upload returns, because the upload streams from it",
    "don't cache it because we don't know who is asking",
    "don't drop those rows because I noticed they all come from one site",
]
ERRANDS = [
    "don't commit that because I want to look first",
    "don't push to main yet because CI is still running",
    "don't open the PR because Dana is going to do it",
    "don't run the tests again because they just passed",
    "do not restart the server because I'm using it",
    "don't bother with the changelog because I'll write it later",
    "no need to explain because I get it now",
    "no need to rerun it, it's green now",
    "don't make it blue because I like green better",
    "don't use that font because it looks ugly",
    "don't center the title, it looks weird",
    "use a darker grey instead of black because it looks nicer",
    "don't add emojis because I don't like them",
    "don't be too hard on yourself because that was a tricky one",
    "don't sweat the lint warning because it was there before",
    "don't take it personally, it's just a nit",
    "don't overthink it because it's only a quick demo",
    "stop for now because we are out of time today",
    "stop there, that's enough for today",
    "don't reply in so much detail because it's hard to read on my phone",
    "never seen that error before, it's really strange",
    "don't quite follow, because the output got cut off",
    "we can't continue because my API key expired",
    "skip the summary because we went over it already",
    "skip this question, it's not relevant",
    "drop me a link because the preview isn't loading",
    "won't it be great when this is finally finished?",
    "don't tag the release since it's Friday",
    "don't close the issue because the reporter hasn't replied",
    "the build always takes ages on this laptop, so grab the logs later",
]


@pytest.mark.parametrize("text", REASONED)
def test_a_decision_with_its_reason_fits_a_frame(text):
    assert plain_reasoning(normalized(text))


@pytest.mark.parametrize("text", ERRANDS)
def test_a_chore_a_tweak_or_a_reassurance_fits_none_though_it_gives_a_reason(text):
    assert plain_reasoning(normalized(text)) is None
