from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("facesite", "0003_awaited_method")]

    operations = [migrations.RenameField("job", "created_at", "scheduled_at")]
