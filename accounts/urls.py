from django.urls import path

from accounts.views import entry, managing

urlpatterns = [
    path("login/", entry.sign_in_page, name="login"),
    path("logout/", entry.sign_out, name="logout"),
    path("sign-up/", entry.sign_up, name="sign-up"),
    path("setup/<slug:token>/", entry.create_host, name="setup"),
    path("reset/<int:user_id>/<slug:token>/", entry.reset_password, name="password-reset"),
    path("", managing.account, name="account"),
    path("password/", managing.change_password, name="password-change"),
    path("delete/", managing.delete_account, name="account-delete"),
    path("host/", managing.host, name="host"),
    path("host/<int:user_id>/reset-link/", managing.issue_reset_link, name="person-reset-link"),
    path("host/<int:user_id>/make-host/", managing.make_host, name="person-make-host"),
    path("host/<int:user_id>/delete/", managing.delete_person, name="person-delete"),
]
