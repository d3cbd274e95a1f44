from django.urls import path

from accounts.views import entry, host, own

urlpatterns = [
    path("login/", entry.SignIn.as_view(), name="login"),
    path("logout/", entry.sign_out, name="logout"),
    path("sign-up/", entry.sign_up, name="sign_up"),
    path("setup/<slug:token>/", entry.create_host, name="setup"),
    path("reset/<int:user_id>/<slug:token>/", entry.reset_password, name="reset_password"),
    path("", own.account, name="account"),
    path("password/", own.change_password, name="change_password"),
    path("delete/", own.delete_account, name="delete_account"),
    path("host/", host.host, name="host"),
    path("host/<int:user_id>/reset-link/", host.issue_reset_link, name="issue_reset_link"),
    path("host/<int:user_id>/make-host/", host.make_host, name="make_host"),
    path("host/<int:user_id>/delete/", host.delete_person, name="delete_person"),
]
