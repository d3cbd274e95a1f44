from django.urls import path

from campaigns.command_views import button
from play.trade import views
from play.trade.shops import OpenOrCloseShop
from play.trade.stash import SettleLoot

urlpatterns = [
    path("characters/<slug:key>/hand-over/", views.hand_over, name="hand-over"),
    path("stash/", views.stash_contents, name="stash"),
    path("stash/take/", views.take, name="stash-take"),
    path("loot/<slug:loot>/", button(SettleLoot), name="loot"),
    path("shops/", views.shop_list, name="shops"),
    path("shops/<slug:key>/", views.browse, name="shop"),
    path("shops/<slug:key>/edit/", views.edit_shop, name="shop-edit"),
    path("shops/<slug:shop>/door/", button(OpenOrCloseShop), name="shop-door"),
]
