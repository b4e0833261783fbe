import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("importing", "0002_columns")]

    operations = [
        migrations.CreateModel(
            name="Picture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pose", models.SmallIntegerField(null=True)),
                ("file", models.BinaryField()),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="importing.photo"
                    ),
                ),
            ],
        ),
        migrations.RunSQL(
            "INSERT INTO importing_picture (photo_id, file) SELECT photo_id, file FROM importing_content",
            "INSERT INTO importing_content (photo_id, file) "
            "SELECT photo_id, file FROM importing_picture WHERE pose IS NULL OR pose = 0",
        ),
        migrations.DeleteModel(name="Content"),
    ]
