from django.urls import include, path

from notices.views import devices, home, table, webhook

in_campaign = [
    path("looking/", table.looking, name="looking"),
    path("tile/", home.one_tile, name="home-tile"),
    path("discord/", webhook.manage, name="discord"),
    path("discord/test/", webhook.test, name="discord-test"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("service-worker.js", devices.worker, name="service-worker"),
    path("notices/", devices.index, name="notices"),
    path("notices/key/", devices.key, name="push-key"),
    path("notices/devices/", devices.add, name="device-add"),
    path("notices/devices/<slug:key>/", devices.change, name="device"),
    path("notices/devices/<slug:key>/test/", devices.test, name="device-test"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
