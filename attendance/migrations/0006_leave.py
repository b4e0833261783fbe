import django.db.models.deletion
from django.db import migrations, models


def add_kinds(apps, schema_editor):
    """Excused days stay without a kind, so they count as no leave."""
    kinds = apps.get_model('attendance', 'LeaveKind').objects.using(schema_editor.connection.alias)
    for name in ('Holiday', 'Sick'):
        kinds.create(name=name)
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):

    dependencies = [
        ('attendance', '0005_offline'),
    ]

    operations = [
        migrations.CreateModel(
            name='LeaveKind',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50, unique=True, verbose_name='name')),
                ('paid', models.BooleanField(default=True, help_text='Past leave follows a change, except in closed periods.', verbose_name='paid')),
                ('offered', models.BooleanField(default=True, help_text='Leave that was already given stays.', verbose_name='offered for new leave')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='excuse',
            name='part',
            field=models.CharField(choices=[('whole', 'Whole day'), ('first_half', 'First half of the day'), ('second_half', 'Second half of the day')], default='whole', max_length=11),
        ),
        migrations.AddField(
            model_name='excuse',
            name='shift',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='excuses', to='attendance.shift'),
        ),
        migrations.AddField(
            model_name='excuse',
            name='kind',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='attendance.leavekind'),
        ),
        migrations.RunPython(add_kinds, migrations.RunPython.noop),
    ]
