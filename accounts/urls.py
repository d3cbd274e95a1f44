from django.urls import path

from accounts.views import entry, host, own

urlpatterns = [
    path("login/", entry.sign_in_page, name="login"),
    path("logout/", entry.sign_out, name="logout"),
    path("sign-up/", entry.sign_up, name="sign-up"),
    path("setup/<slug:token>/", entry.create_host, name="setup"),
    path("reset/<int:user_id>/<slug:token>/", entry.reset_password, name="password-reset"),
    path("", own.account, name="account"),
    path("password/", own.change_password, name="password-change"),
    path("delete/", own.delete_account, name="account-delete"),
    path("host/", host.host, name="host"),
    path("host/<int:user_id>/reset-link/", host.issue_reset_link, name="person-reset-link"),
    path("host/<int:user_id>/make-host/", host.make_host, name="person-make-host"),
    path("host/<int:user_id>/delete/", host.delete_person, name="person-delete"),
]
