from django.urls import path

from campaigns.command_views import button
from play.trade.shops import OpenOrCloseShop
from play.trade.stash import SettleLoot
from play.trade.views import shops, stash

urlpatterns = [
    path("characters/<slug:key>/hand-over/", stash.hand_over, name="hand-over"),
    path("stash/", stash.contents, name="stash"),
    path("stash/take/", stash.take, name="stash-take"),
    path("loot/<slug:loot>/", button(SettleLoot), name="loot"),
    path("shops/", shops.index, name="shops"),
    path("shops/<slug:key>/", shops.browse, name="shop"),
    path("shops/<slug:key>/edit/", shops.edit, name="shop-edit"),
    path("shops/<slug:shop>/door/", button(OpenOrCloseShop), name="shop-door"),
]
